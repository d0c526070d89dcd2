import json

from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.widget_stage import GOOD, PROMPT

TASK = """
annotation_task_name: Paraphrases
task_dir: .
data_files: [items.jsonl]
item_properties: {id_key: id, text_key: text}
output_annotation_dir: results
require_password: false
"""


def test_an_item_done_in_potato_has_its_receipt_in_the_results(stage, install, start, tmp_path):
    potato = install("potato-annotation", "2.12.1") / "potato"
    items = [{"id": "table", "text": PROMPT}, {"id": "taxi", "text": "Call me a taxi"}]
    (tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, items)))
    (tmp_path / "task.yaml").write_text(TASK + stage.recipe("Potato"))
    page = stage.page
    page.goto(start(potato, "start", "task.yaml", "--host", "127.0.0.1", "--port", "{port}"))
    page.locator("[name=email]").first.fill(stage.worker)
    page.keyboard.press("Enter")

    stage.write([GOOD[0].replace("people", "peopel")])
    stage.suggestion("people").click()
    page.locator("#next-btn").click()
    expect(stage.hints(1)).to_contain_text("Please write a paraphrase")
    stage.field(1).fill(GOOD[1])
    page.locator("#next-btn").click()
    expect(stage.field()).to_have_attribute("data-paragate", "Call me a taxi")
    expect(stage.field()).to_have_value("")

    saved = tmp_path / "results" / stage.worker / "user_state.json"
    answers = wait_until(lambda: json.loads(saved.read_text())["instance_id_to_label_to_value"])
    by_name = {(label["schema"], label["name"]): value for label, value in answers["table"]}
    receipt = by_name["paragate_receipt", "text_box"]
    texts = [by_name["paraphrase", "first"], by_name["paraphrase", "second"]]
    assert stage.delivered(receipt) == [texts] == [GOOD]
    stage.submission = f"{stage.worker}/table"
    stage.expect_paid(receipt)
