"""Three links for each meeting, and what deleting and restoring one need."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "links",
        sa.Column("meeting_id", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["meeting_id"], ["meetings.id"], name="fk_links_meeting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("meeting_id", "role", name="pk_links"),
    )
    op.create_table(
        "retired_links",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_retired_links"),
    )
    op.create_table(
        "scrubs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_scrubs"),
    )
    # A meeting's one link becomes its owner's.
    op.execute(
        "INSERT INTO links (meeting_id, role, token_hash)"
        " SELECT id, 'owner', token_hash FROM meetings"
    )
    op.drop_column("meetings", "token_hash")
    for column in (
        sa.Column("edition", sa.Text(), nullable=False, server_default=""),
        sa.Column("deleted", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("active_at", sa.Double(), nullable=False, server_default="0"),
    ):
        op.add_column("meetings", column)
    # When they were last changed is not known, and an early guess would delete them early.
    op.execute(sa.text("UPDATE meetings SET active_at = :now").bindparams(now=time.time()))
