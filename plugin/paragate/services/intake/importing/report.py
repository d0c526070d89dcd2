"""What an import did."""

from dataclasses import dataclass

_SENTENCES = {
    "added": "Added from the file",
    "verified": "Verified, as the widget sent them",
    "replaced": "Text replaced by the file's",
    "settled": "Already approved or rejected there, so nothing is delivered",
    "never_received": "Listed, but their work is not here (see the alerts)",
    "foreign_receipts": "Named another submission's receipt, which was ignored",
    "unfinished": "Left out: returned, timed out or still under way",
    "erased": "Left out: settled, and since erased",
    "conflicts": "Left out: another worker took their id meanwhile",
    "unchanged": "Unchanged",
    "prompts": "Prompts added or confirmed",
}


@dataclass(kw_only=True)
class ImportReport:
    """Each count but `prompts` is of submissions, and one submission may be in several."""

    submissions: int = 0  # in the file
    added: int = 0
    verified: int = 0
    replaced: int = 0
    settled: int = 0
    never_received: int = 0
    foreign_receipts: int = 0
    unfinished: int = 0
    erased: int = 0
    conflicts: int = 0
    unchanged: int = 0
    prompts: int = 0

    def count(self, name: str) -> None:
        setattr(self, name, getattr(self, name) + 1)

    def sentences(self) -> list[str]:
        lines = [f"Submissions in the file: {self.submissions:,}."]
        for name, sentence in _SENTENCES.items():
            if count := getattr(self, name):
                lines.append(f"{sentence}: {count:,}.")
        if self.added or self.verified or self.replaced:
            lines.append("The server's jobs assess this work and decide it: keep it running.")
        return lines
