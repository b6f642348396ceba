"""The tables of `samples.sqlite`, version by version."""

from digitpad.store.database import Migration, Schema

SCHEMA = Schema(
    "samples",
    application_id=int.from_bytes(b"dpad"),
    tables=(
        """CREATE TABLE samples (
            serial INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            label TEXT NOT NULL,
            writer TEXT,
            bitmap BLOB NOT NULL CHECK (length(bitmap) = 128),
            taught_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            strokes TEXT,
            ink BLOB
        )""",
        "CREATE TABLE hidden (id TEXT PRIMARY KEY)",
    ),
    migrations=(
        Migration(
            statements=(
                """CREATE TABLE collections (
                    id INTEGER PRIMARY KEY AUTOINCREMENT,
                    name TEXT NOT NULL UNIQUE,
                    builtin INTEGER NOT NULL
                )""",
                "INSERT INTO collections VALUES (1, 'default', 1)",
                "ALTER TABLE samples ADD COLUMN collection INTEGER NOT NULL DEFAULT 1",
                "CREATE INDEX samples_by_collection ON samples (collection)",
            ),
            views=(
                "CREATE TEMP VIEW collections (id, name, builtin) AS VALUES (1, 'default', 1)",
                "CREATE TEMP VIEW samples AS SELECT *, 1 AS collection FROM main.samples",
            ),
        ),
    ),
)
