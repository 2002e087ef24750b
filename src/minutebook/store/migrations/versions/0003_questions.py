"""Questions, and the check of the minutes against the record."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "questions",
        _meeting_id("questions"),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("missed", sa.JSON(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("answer", sa.JSON(), nullable=False),
        sa.Column("line_count", sa.Integer(), nullable=False),
        sa.Column("talk_hash", sa.Text(), nullable=False),
        sa.Column("found_hash", sa.Text(), nullable=False),
        sa.Column("cited_hash", sa.Text(), nullable=False),
        sa.Column("point_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("meeting_id", "id", name=op.f("pk_questions")),
    )
    op.create_table(
        "audits",
        _meeting_id("audits"),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("report", sa.JSON(), nullable=False),
        sa.Column("memo", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("meeting_id", name=op.f("pk_audits")),
    )


def _meeting_id(table: str) -> sa.Column[str]:
    key = sa.ForeignKey("meetings.id", name=op.f(f"fk_{table}_meeting_id"), ondelete="CASCADE")
    return sa.Column("meeting_id", sa.Text(), key, nullable=False)
