"""Which columns and rows make a set."""

import json

import pytest

from paragate import limits
from paragate.corpus.entries import submissions
from paragate.corpus.options import ReadOptions
from paragate.corpus.paraquality import read_paraquality
from paragate.corpus.reading import read_corpus
from paragate.errors import InvalidInputError

PAIRED = [("Play jazz", ("Start the jazz", "Jazz now")), ("Call a taxi", ("Get a taxi", "Taxi!"))]
FIGURE_EIGHT_ANSWER = (
    "write_a_coherent_question_that_would_result_in_the_answer_shown_above"
    "_do_not_copy_the_sample_question_"
)


def work(entries):
    return [(entry.written.prompt.text, entry.written.texts) for entry in entries]


@pytest.mark.parametrize("nobody", ["", "NA", "null"])
def test_rows_with_no_worker_stand_alone(read, nobody):
    entries = read("worker,source,paraphrase\n" + f"{nobody},Play jazz,Go\n" * 2)
    assert [(entry.written.worker, entry.places) for entry in entries] == [
        (None, (0,)),
        (None, (1,)),
    ]


def test_many_rows_of_one_worker_for_one_source_become_several_sets(read):
    entries = read("worker,source,paraphrase\n" + "".join(f"w,Go,t{n}\n" for n in range(1001)))
    assert max(len(entry.places) for entry in entries) <= limits.TEXTS_PER_SET
    assert [text for one in entries for text in one.written.texts] == [f"t{n}" for n in range(1001)]


@pytest.mark.parametrize(
    "answers",
    [
        "Answer.Paraphrase1-1,Answer.Paraphrase1-2,Answer.Paraphrase2-1,Answer.Paraphrase2-2",
        "Answer.try1_of1,Answer.try2_of1,Answer.try1_of2,Answer.try2_of2",
    ],
)
def test_a_wide_row_is_one_submission_with_a_set_for_each_prompt(read, answers):
    entries = read(
        "AssignmentId,WorkerId,WorkTimeInSeconds,Input.id1,Input.sentence1,Input.sentence2,"
        f"{answers},Answer.comment,Approve\n"
        "A1,W1,90,7,Play jazz,Call a taxi,Start the jazz,Jazz now,Get a taxi,Taxi!,\n"
        "A2,W1,30,8,Play jazz,,Put on jazz,,,,\n"
    )
    assert work(entries) == [*PAIRED, ("Play jazz", ("Put on jazz", ""))]
    assert [entry.written.seconds for entry in entries] == [45, 45, 30]
    assert submissions(entries) == [[0, 1], [2]]


def test_columns_that_numbers_cannot_pair_are_paired_by_the_options(read):
    content = "q1,q2,a1,a2,a3,a4\nPlay jazz,Call a taxi,Start the jazz,Jazz now,Get a taxi,Taxi!\n"
    with pytest.raises(InvalidInputError, match="once for each prompt"):
        read(content, source_columns=("q",), paraphrase_columns=("a",))
    entries = read(content, source_columns=("q1", "q2"), paraphrase_columns=("a1,a2", "a3,a4"))
    assert work(entries) == PAIRED


@pytest.mark.parametrize("named", [(), ("reply",), ("Answer.reply",), ("Answer.taskAnswers",)])
def test_answers_are_found_in_a_cell_of_json(read, named):
    answers = [{"log": '["key", "a b"]', "reply1": "Start the jazz", "reply2": "Jazz now"}]
    cell = json.dumps(answers).replace('"', '""')
    content = f'AssignmentId,Input.text,Answer.taskAnswers\nA1,Play jazz,"{cell}"\n'
    assert work(read(content, paraphrase_columns=named)) == PAIRED[:1]


def test_a_list_of_paraphrases_is_a_set(read):
    lines = [json.dumps({"source": source, "paraphrases": texts}) for source, texts in PAIRED]
    assert work(read("\n".join(lines), "results.jsonl")) == PAIRED


def test_a_text_that_looks_like_json_stays_text(read):
    texts = ["[]", "[1]", '{"a": "b"}']
    for text in texts:
        (entry,) = read(f"source\tparaphrase\nPlay jazz\t{text}\n")
        assert entry.written.texts == (text,)


@pytest.mark.parametrize(
    "slots",
    [
        "Lyon | 2|lyon",
        '["Lyon", 2]',
        "[['city', 'Lyon'], ['seats', '2']]",
        '[{"value": "Lyon"}, {"value": "2"}]',
        '{"city": "Lyon", "seats": 2}',
    ],
)
def test_slots_are_read_in_their_usual_forms(read, slots):
    (entry,) = read(f"source\tparaphrase\tslots\n2 seats to Lyon\tGo\t{slots}\n")
    assert entry.written.prompt.slots == ("Lyon", "2")


@pytest.mark.parametrize(
    ("name", "options", "sets", "texts", "first"),
    [
        ("mturk_wide.csv", {}, 24, 48, ("2018-02-17 03:07:38", 51)),
        ("mturk_task_answers_json.csv", {}, 8, 8, ("2023-06-01 07:12:23", 2260)),
        ("toloka.csv", {}, 51, 153, ("2021-10-05 12:08:25", 92)),
        (
            "figure_eight_full.csv",
            {"source_columns": ("questions",), "paraphrase_columns": (FIGURE_EIGHT_ANSWER,)},
            150,
            150,
            ("2020-04-20 20:12:24", 349),
        ),
    ],
)
def test_real_exports_are_read_whole(shared_data, name, options, sets, texts, first):
    entries = read_corpus(shared_data / "exports" / name, ReadOptions(**options)).entries
    assert (len(entries), sum(len(entry.places) for entry in entries)) == (sets, texts)
    assert all(entry.written.worker and entry.submission and entry.at for entry in entries)
    assert (f"{entries[0].at:%Y-%m-%d %H:%M:%S}", entries[0].written.seconds) == first


def test_a_prolific_export_is_said_to_hold_no_answers(shared_data):
    with pytest.raises(InvalidInputError, match=r"Prolific export .* holds no answers"):
        read_corpus(shared_data / "exports" / "prolific.csv")


@pytest.mark.parametrize("name", ["meaning/mrpc.tsv", "tasks/style_paradetox.tsv"])
def test_a_real_unquoted_tsv_keeps_every_row_and_mark(shared_data, name):
    lines = (shared_data / name).read_text(encoding="utf-8").split("\n")[1:-1]
    entries = read_corpus(shared_data / name, ReadOptions(paraphrase_columns=("target",))).entries
    assert [one.written.texts[0] for one in entries] == [x.split("\t")[1].strip() for x in lines]


def test_paraquality_gives_the_same_facts_with_and_without_its_labels(shared_data):
    path = shared_data / "paraquality" / "para-quality.json"
    corpus = read_paraquality(path)
    assert list(corpus.entries) == read_corpus(path).entries
    labels = [names for own in corpus.labels for names in own]
    assert (len(labels), sum("incorrect" in names for names in labels)) == (6000, 2319)
