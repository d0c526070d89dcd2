import random
from contextlib import ExitStack

from tests.support.loopback import wait_until
from tests.support.server import Server

THINGS = ["umbrella", "bicycle", "ladder", "tent", "piano", "printer", "kayak", "projector"]
OPENINGS = ["I would like to", "Help me", "Tell me how to", "We want to", "Is there a way to"]
VERBS = ["hire", "borrow", "lease", "get the loan of"]


def crowd_work():
    chance = random.Random(0)
    work = [(worker, thing) for worker in range(15) for thing in THINGS]
    chance.shuffle(work)
    for worker, thing in work:
        prompt = f"Where can I rent a {thing} near the station for one day"
        texts = [
            f"{opening} {chance.choice(VERBS)} a {thing} for a day, close to the station"
            for opening in chance.sample(OPENINGS, 3)
        ]
        if chance.random() < worker % 5 / 4:
            texts = [prompt.split(maxsplit=n)[-1] for n in (1, 2, 3)]
        yield f"w{worker}", prompt, texts


def outcomes(tmp_path, database, copies):
    """Each call goes to the other web node than the one before."""
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(Server(tmp_path, wait=False, role=role, database=database))
            for role in ["web"] * copies + ["jobs"] * copies
        ]
        for node in nodes:
            node.wait_until_ready()
        first, second, work = nodes[0], nodes[copies - 1], list(crowd_work())
        prompts = [{"text": prompt} for prompt in sorted({prompt for _, prompt, _ in work})]
        project = first.create_project(prompts=prompts, breaker=False)
        ids = {prompt["text"]: prompt["id"] for prompt in project["prompts"]}
        sessions = [
            first.open_session(project, worker, f"s{n}", prompt_ids=[ids[prompt]])
            for n, (worker, prompt, _) in enumerate(work)
        ]
        for session, (_, prompt, texts) in zip(sessions, work, strict=True):
            sets = [{"prompt_id": ids[prompt], "texts": texts}]
            second.api("POST", "/api/v1/submissions", {"sets": sets}, token=session["token"])

        def is_assessed():
            return b"paragate_backlog 0.0" in first.request("GET", "/metrics", token=first.key).body

        wait_until(is_assessed, seconds=600)
        first.api("PATCH", f"/api/v1/projects/{project['id']}", {"settle_seconds": 0})
        return [second.decision(project, f"s{n}") for n in range(len(work))]


def test_two_nodes_of_each_role_decide_as_one_of_each(cluster, tmp_path):
    alone = outcomes(tmp_path, cluster.new_database(), 1)
    assert {gate["decision"] for gate in alone} == {"pay", "hold"}
    assert outcomes(tmp_path, cluster.new_database(), 2) == alone
