"""The schema. A change here needs a migration; a test compares the two."""

from paragate.store.tables.candidates import MachineCandidate
from paragate.store.tables.counts import Counted, Tally
from paragate.store.tables.models import ModelVersion
from paragate.store.tables.projects import ApiKey, Project, ProjectPrompt, Refit, Secret
from paragate.store.tables.records import (
    Alert,
    Appeal,
    AuditEntry,
    Delivery,
    Pause,
    SetReview,
    TextLabel,
    Tombstone,
)
from paragate.store.tables.rescue import Doubt, TextChoice
from paragate.store.tables.work import Batch, Deal, Rerating, StoredSet, Submission, Worker

__all__ = [
    "Alert",
    "ApiKey",
    "Appeal",
    "AuditEntry",
    "Batch",
    "Counted",
    "Deal",
    "Delivery",
    "Doubt",
    "MachineCandidate",
    "ModelVersion",
    "Pause",
    "Project",
    "ProjectPrompt",
    "Refit",
    "Rerating",
    "Secret",
    "SetReview",
    "StoredSet",
    "Submission",
    "Tally",
    "TextChoice",
    "TextLabel",
    "Tombstone",
    "Worker",
]
