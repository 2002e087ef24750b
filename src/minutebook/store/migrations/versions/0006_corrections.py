"""The glossary, and the pads' earlier versions."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
