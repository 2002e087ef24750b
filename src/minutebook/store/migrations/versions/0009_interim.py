"""Interim text."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table, name, kind, default in (
        ("meetings", "watched_until", sa.Double(), sa.text("0")),
        ("tracks", "speaking", sa.Boolean(), sa.false()),
        ("tracks", "interim", sa.Text(), sa.text("''")),
        ("tracks", "interim_end", sa.Double(), sa.text("0")),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
