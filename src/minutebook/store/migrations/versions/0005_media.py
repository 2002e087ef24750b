"""Files being imported, and the speech that is kept."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for column in (
        sa.Column("dated", sa.Text(), nullable=True),
        sa.Column("clock_lead", sa.Double(), nullable=False, server_default="0"),
        sa.Column("keeps_audio", sa.Boolean(), nullable=False, server_default=sa.true()),
    ):
        op.add_column("meetings", column)
    _create(
        "imports",
        [],
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("is_transcript", sa.Boolean(), nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("segmenter", sa.LargeBinary(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
    )
    _create(
        "import_pieces",
        ["import_id", "file", "number"],
        sa.Column("import_id", sa.Text(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    _create(
        "import_stretches",
        ["import_id", "end", "file"],
        sa.Column("import_id", sa.Text(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("audio", sa.LargeBinary(), nullable=False),
    )
    _create(
        "clips",
        ["track_id", "start"],
        sa.Column("track_id", sa.Text(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("kept_at", sa.Double(), nullable=False),
        sa.Column("opus", sa.LargeBinary(), nullable=False),
    )
    op.create_index("clips_by_age", "clips", ["kept_at"])
    op.create_index("clips_of_meeting_by_age", "clips", ["meeting_id", "kept_at"])


def _create(name: str, key: list[str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("meeting_id", sa.Text(), nullable=False),
        *columns,
        sa.ForeignKeyConstraint(
            ["meeting_id"], ["meetings.id"], name=op.f(f"fk_{name}_meeting_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("meeting_id", *key, name=op.f(f"pk_{name}")),
    )
