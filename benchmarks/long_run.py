"""A server's memory over a long run of new workers, drafts and submissions. Linux only.

python benchmarks/long_run.py [MINUTES]
"""

import asyncio
import secrets
import sys
import time

import aiohttp
from hints import Client, Typists, server
from server import Project, memory

DRAFTS_A_TASK, REPORTS = 120, 10


async def do_a_task(
    client: Client, http: aiohttp.ClientSession, project: Project, typists: Typists
) -> None:
    session = await project.open(len(project.prompts))
    sets = {}
    async with http.ws_connect("/api/v1/stream") as socket:
        await socket.send_json({"token": session["token"]})
        for seq, (index, texts) in enumerate(typists.drafts(DRAFTS_A_TASK)):
            sets[index] = {"prompt_id": project.prompts[index]["id"], "texts": texts}
            await socket.send_json(sets[index] | {"seq": seq})
            while (await socket.receive_json()).get("deep"):
                pass
    await client.call("POST", "/submissions", {"sets": list(sets.values())}, session["token"])
    await project.decided(session)


async def run(minutes: float) -> None:
    key = secrets.token_urlsafe(24)
    with server(key) as url:
        async with aiohttp.ClientSession(url) as http:
            client, typists, tasks = Client(http, key), Typists(), 0
            prompts = [prompt.text for prompt in typists.prompts]
            project = await Project.create(client, prompts, settle_seconds=0, shadow=True)
            start = time.monotonic()
            for report in range(1, REPORTS + 1):
                while (passed := (time.monotonic() - start) / 60) < minutes * report / REPORTS:
                    await do_a_task(client, http, project, typists)
                    tasks += 1
                done = f"{tasks:6,} submissions, {tasks * DRAFTS_A_TASK:9,} drafts"
                print(f"{passed:5.0f} min: {done}; {memory()}", flush=True)


if __name__ == "__main__":
    asyncio.run(run(float(sys.argv[1]) if len(sys.argv) > 1 else 30))
