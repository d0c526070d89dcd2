"""Paths of the pages that a worker is sent to."""

from paragate.services.signing import Signer


def submission_status_path(signer: Signer, submission_id: int) -> str:
    return f"/status/{signer.sign('status', f'submission:{submission_id}')}"


def refusal_status_path(signer: Signer, worker_id: int, project_id: str) -> str:
    return f"/status/{signer.sign('status', f'refusal:{worker_id}:{project_id}')}"
