"""Writes label-studio.json with the real Label Studio, through its API but with no server.

It needs label-studio. Three people answer two questions and comment on five outputs.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

FORM = """<View>
  <Text name="answer" value="$answer"/>
  <Choices name="tone" toName="answer"><Choice value="pass"/><Choice value="fail"/></Choices>
  <Choices name="verdict" toName="answer"><Choice value="pass"/><Choice value="fail"/></Choices>
  <TextArea name="comment" toName="answer"/>
</View>"""
# Each person's verdict on each output. "skip" cancels a "fail", and "" answers only the rest.
VERDICTS = {
    "q5": ["fail", "fail", "pass"],
    "q4": ["skip", "pass"],
    "q3": ["pass"],
    "q2": ["", "fail"],
    "q1": [],
}


def answers(verdict):
    given = {"tone": {"choices": ["fail"]}, "comment": {"text": ["Hm."]}}
    given |= {"verdict": {"choices": [verdict.replace("skip", "fail")]}} if verdict else {}
    kinds = {"tone": "choices", "comment": "textarea", "verdict": "choices"}
    return [
        {"from_name": name, "to_name": "answer", "type": kinds[name], "value": value}
        for name, value in given.items()
    ]


def export():
    from django.core.management import call_command
    from organizations.models import Organization
    from rest_framework.test import APIClient
    from users.models import User

    call_command("migrate", verbosity=0)
    people = [User.objects.create_user(f"person{n}@example.com") for n in (1, 2, 3)]
    team, client = Organization.create_organization(people[0]), APIClient()
    for person in people:
        team.add_user(person)
        person.active_organization = team
        person.save()

    def post(person, path, body):
        client.force_authenticate(person)
        reply = client.post(f"/api/{path}", body, format="json")
        assert reply.status_code == 201, reply.content
        return reply.json()["id"]

    project = post(people[0], "projects/", {"title": "Audit", "label_config": FORM})
    for item, verdicts in VERDICTS.items():
        task = post(people[0], "tasks/", {"project": project, "data": {"id": item, "answer": "4"}})
        for person, verdict in zip(people, verdicts, strict=False):
            note = {"result": answers(verdict), "was_cancelled": verdict == "skip"}
            post(person, f"tasks/{task}/annotations/", note)
    reply = client.get(f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true")
    return b"".join(reply.streaming_content)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "label_studio.core.settings.label_studio",
            "LABEL_STUDIO_BASE_DATA_DIR": folder,
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
        }
        sys.path.insert(0, str(Path(find_spec("label_studio").origin).parent))
        import django

        django.setup()
        Path(__file__).with_name("label-studio.json").write_bytes(export())
