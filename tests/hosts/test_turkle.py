import csv
import io
import os
import subprocess

from playwright.sync_api import expect

from tests.support.widget_stage import GOOD, PROMPT

# The package on PyPI is a Django app, and leaves the site around it to its user.
SITE = """
SECRET_KEY = "for a test on loopback"
DEBUG = True
ROOT_URLCONF = "site_urls"
STATIC_URL = "/static/"
USE_TZ = True
X_FRAME_OPTIONS = "SAMEORIGIN"
TURKLE_AUTO_ACCEPT_DEFAULT = False
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "turkle.db"}}
INSTALLED_APPS = ["turkle", "guardian", "rest_framework", "rest_framework.authtoken"] + [
    f"django.contrib.{app}"
    for app in ("admin", "auth", "contenttypes", "humanize", "sessions", "messages", "staticfiles")
]
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend", "guardian.backends.ObjectPermissionBackend"
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        "turkle.utils.turkle_vars",
    ]},
}]
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("turkle.urls")),
    path("", include("django.contrib.auth.urls")),
    path("api/", include("turkle.api.urls")),
    path("admin/", admin.site.urls),
]
"""
PASSWORD = "only-for-this-test"


def test_a_task_done_in_turkle_has_its_receipt_in_the_results_file(stage, install, start, tmp_path):
    django = install("turkle", "3.1.0") / "django-admin"
    (tmp_path / "site_settings.py").write_text(SITE)
    (tmp_path / "site_urls.py").write_text(URLS)
    env = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "DJANGO_SETTINGS_MODULE": "site_settings",
        "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
    }
    for command in ("migrate", "createsuperuser --noinput --username tester --email t@example.org"):
        subprocess.run([django, *command.split()], cwd=tmp_path, env=env, check=True)
    turkle = start(django, "runserver", "--noreload", "127.0.0.1:{port}", env=env)

    page = stage.page
    page.goto(f"{turkle}/login/?next=/")
    page.locator("[name=username]").fill("tester")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{turkle}/")
    (csrf,) = [one["value"] for one in page.context.cookies() if one["name"] == "csrftoken"]

    def create(kind, **fields):
        fields |= {"name": "Paraphrases"}
        answer = page.request.post(
            f"{turkle}/api/{kind}/", data=fields, headers={"X-CSRFToken": csrf}
        )
        assert answer.ok, answer.text()
        return answer.json()["id"]

    project = create("projects", html_template=stage.recipe("Turkle"), filename="task.html")
    rows = f"sentence,slots\n{PROMPT},Lisbon\n"
    batch = create("batches", project=project, filename="batch.csv", csv_text=rows)

    stage.frame = page.frame_locator("iframe")
    page.goto(f"{turkle}/batch/{batch}/preview_next_task/")
    expect(stage.notice).to_contain_text("This is a preview")

    page.goto(f"{turkle}/batch/{batch}/accept_next_task/")
    stage.write([GOOD[0].replace("people", "peopel"), GOOD[1]])
    stage.suggestion("people").click()
    stage.submit()
    page.wait_for_url(f"{turkle}/")

    results = page.request.get(f"{turkle}/api/batches/{batch}/results/").text()
    (row,) = csv.DictReader(io.StringIO(results))
    receipt = row["Answer.paragate_receipt"]
    assert stage.delivered(receipt) == [[row["Answer.p1"], row["Answer.p2"]]] == [GOOD]
    stage.worker, stage.submission = row["WorkerId"], row["AssignmentId"]
    stage.expect_paid(receipt)
