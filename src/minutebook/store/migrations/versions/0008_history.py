"""Personal lists of meetings, the search index, and actions that were carried along a series."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("outcomes", sa.Column("carried_from", sa.Text))
    op.create_table(
        "lists",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("replaced", sa.Boolean, nullable=False),
    )
    op.create_table(
        "listed_links",
        _meeting_id(),
        sa.Column("list_id", sa.Text, sa.ForeignKey("lists.id"), primary_key=True),
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
    )
    op.create_index("listed_links_by_list", "listed_links", ["list_id"])
    op.create_table(
        "search_versions", _meeting_id(), sa.Column("version", sa.Integer, nullable=False)
    )
    op.create_table(
        "search_terms",
        _meeting_id(),
        sa.Column("term", sa.LargeBinary, primary_key=True),
        sa.Column("lines", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "carried_actions",
        _meeting_id(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("origin_meeting_id", sa.Text, nullable=False),
        sa.Column("origin_id", sa.Text, nullable=False),
        sa.Column("steps", sa.JSON, nullable=False),
    )
    op.create_index(
        "carried_actions_by_origin", "carried_actions", ["origin_meeting_id", "origin_id"]
    )


def _meeting_id() -> sa.Column[str]:
    key = sa.ForeignKey("meetings.id", ondelete="CASCADE")
    return sa.Column("meeting_id", sa.Text, key, primary_key=True)
