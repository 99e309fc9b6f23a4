"""The schema, as numbered steps. A released step is never edited: add another."""

import os

from youju.errors import LibraryUnavailable
from youju.store.database import Database


def m001_sources(db: Database) -> None:
    for statement in (
        "CREATE TABLE library (identity TEXT NOT NULL)",
        # Ids are never reused, so that the index can tell from two numbers what it has yet to see.
        "CREATE TABLE counters (name TEXT PRIMARY KEY, last INTEGER NOT NULL)",
        "INSERT INTO counters VALUES ('files', 0), ('sources', 0), ('passages', 0), ('removals', 0)",
        """CREATE TABLE roots (
            collection TEXT NOT NULL, path TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (collection, path))""",
        """CREATE TABLE files (
            id INTEGER PRIMARY KEY, collection TEXT NOT NULL, path TEXT NOT NULL, kind TEXT NOT NULL,
            label TEXT NOT NULL, stamp TEXT NOT NULL, problems TEXT NOT NULL, UNIQUE (path, collection, kind))""",
        """CREATE TABLE sources (
            id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL REFERENCES files (id), row_id TEXT NOT NULL,
            label TEXT NOT NULL, title TEXT NOT NULL, heading TEXT NOT NULL, metadata TEXT NOT NULL,
            pages TEXT NOT NULL, characters INTEGER NOT NULL, digest TEXT NOT NULL,
            first_passage INTEGER NOT NULL, last_passage INTEGER NOT NULL, UNIQUE (file_id, row_id))""",
        "CREATE INDEX sources_by_label ON sources (label)",
        # A source's passages have consecutive ids, and joined in order they are its text.
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL, start INTEGER NOT NULL, line INTEGER,
            ahead TEXT NOT NULL, names TEXT NOT NULL, text TEXT NOT NULL)""",
        "CREATE TABLE removals (id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL)",
    ):
        db.rows(statement)
    db.rows("INSERT INTO library VALUES (?)", [os.urandom(8).hex()])


def m002_graph(db: Database) -> None:
    for statement in (
        # Each row says what one source calls one entity. Which rows are the same entity is worked out when asked.
        """CREATE TABLE names (
            source_id INTEGER NOT NULL, key TEXT NOT NULL, qualifier TEXT NOT NULL, name TEXT NOT NULL,
            type TEXT NOT NULL, role TEXT NOT NULL, mentions INTEGER NOT NULL, born INTEGER, detail TEXT NOT NULL,
            PRIMARY KEY (source_id, key, qualifier))""",
        "CREATE INDEX names_by_key ON names (key)",
        "CREATE INDEX names_of_subjects ON names (key, name, source_id) WHERE role = 'subject'",
        "CREATE INDEX names_that_tell_apart ON names (key) WHERE qualifier <> '' OR role = 'subject'",
        "CREATE TABLE mentions (source_id INTEGER PRIMARY KEY, spans TEXT NOT NULL)",
        """CREATE TABLE aliases (
            source_id INTEGER NOT NULL, alias_key TEXT NOT NULL, alias TEXT NOT NULL, key TEXT NOT NULL,
            qualifier TEXT NOT NULL, identifying INTEGER NOT NULL)""",
        "CREATE INDEX aliases_by_source ON aliases (source_id)",
        "CREATE INDEX aliases_by_alias ON aliases (alias_key)",
        "CREATE INDEX aliases_by_owner ON aliases (key)",
        # A relation belongs to the source that it came from, or to a decision. `source_id` is where its quote stands;
        # once that source is gone, the relation is not cited until the quote is found again.
        """CREATE TABLE relations (
            id INTEGER PRIMARY KEY, owner_id INTEGER, decision_id INTEGER, source_id INTEGER, key TEXT NOT NULL,
            subject_key TEXT NOT NULL, subject_qualifier TEXT NOT NULL, subject_name TEXT NOT NULL,
            subject_type TEXT NOT NULL, predicate TEXT NOT NULL,
            object_key TEXT NOT NULL, object_qualifier TEXT NOT NULL, object_name TEXT NOT NULL,
            object_type TEXT NOT NULL, tier TEXT NOT NULL, quote TEXT NOT NULL, start INTEGER, line INTEGER,
            page INTEGER, home TEXT, collection TEXT, known_sources INTEGER, surroundings TEXT)""",
        "CREATE INDEX relations_by_owner ON relations (owner_id)",
        "CREATE INDEX relations_by_key ON relations (key)",
        "CREATE INDEX relations_by_subject ON relations (subject_key)",
        "CREATE INDEX relations_by_object ON relations (object_key)",
        "CREATE INDEX relations_quoting_elsewhere ON relations (source_id) WHERE home IS NOT NULL",
        "CREATE TABLE caches (name TEXT PRIMARY KEY, state TEXT NOT NULL, value TEXT NOT NULL)",
    ):
        db.rows(statement)


def m003_review(db: Database) -> None:
    for statement in (
        """CREATE TABLE proposals (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, details TEXT NOT NULL, at TEXT NOT NULL)""",
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY, item TEXT NOT NULL, action TEXT NOT NULL, details TEXT NOT NULL,
            summary TEXT NOT NULL, person TEXT NOT NULL, at TEXT NOT NULL, salt TEXT NOT NULL,
            undone INTEGER NOT NULL)""",
        "CREATE TABLE overruled (key TEXT NOT NULL, decision_id INTEGER NOT NULL, PRIMARY KEY (key, decision_id))",
        # A source that a decision names. Its label and digest follow it through renames and edits.
        """CREATE TABLE decided_sources (
            id INTEGER PRIMARY KEY, decision_id INTEGER NOT NULL, collection TEXT NOT NULL, label TEXT NOT NULL,
            digest TEXT NOT NULL)""",
        # The log holds no text, so that a decision's words can be erased and the chain still checks.
        """CREATE TABLE audit (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, action TEXT NOT NULL, decision_id INTEGER NOT NULL,
            digest TEXT NOT NULL, hash TEXT NOT NULL)""",
        "INSERT INTO counters VALUES ('decisions', 0), ('audit', 0), ('graph', 0)",
    ):
        db.rows(statement)


def m004_models(db: Database) -> None:
    for statement in (
        "CREATE TABLE replies (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, value TEXT NOT NULL)",
        """CREATE TABLE reply_sources (
            reply_id INTEGER NOT NULL REFERENCES replies (id) ON DELETE CASCADE, source_id INTEGER NOT NULL,
            PRIMARY KEY (reply_id, source_id))""",
        "CREATE INDEX replies_by_source ON reply_sources (source_id)",
        """CREATE TABLE token_counts (
            role TEXT NOT NULL, model TEXT NOT NULL, calls INTEGER NOT NULL, prompt_tokens INTEGER NOT NULL,
            reply_tokens INTEGER NOT NULL, PRIMARY KEY (role, model))""",
        """CREATE TABLE extractions (
            passage_id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL, outcome TEXT NOT NULL, model TEXT NOT NULL)""",
        "CREATE INDEX extractions_by_source ON extractions (source_id)",
        "ALTER TABLE relations ADD COLUMN model TEXT",
        "CREATE TABLE embedder (name TEXT NOT NULL, dimensions INTEGER NOT NULL)",
        # A vector is little-endian 16-bit floats, for the piece of its passage between two offsets.
        """CREATE TABLE vectors (
            id INTEGER PRIMARY KEY, passage_id INTEGER NOT NULL, source_id INTEGER NOT NULL, start INTEGER NOT NULL,
            stop INTEGER NOT NULL, vector BLOB NOT NULL, UNIQUE (passage_id, start))""",
        "CREATE INDEX vectors_by_source ON vectors (source_id)",
        "INSERT INTO counters VALUES ('vectors', 0)",
    ):
        db.rows(statement)


def m005_memory(db: Database) -> None:
    for statement in (
        """CREATE TABLE memories (
            id INTEGER PRIMARY KEY, ref INTEGER NOT NULL, place TEXT NOT NULL, state TEXT NOT NULL, text TEXT NOT NULL,
            title TEXT NOT NULL, title_key TEXT NOT NULL, summary TEXT NOT NULL, key TEXT NOT NULL, kind TEXT NOT NULL,
            origin TEXT NOT NULL, confirmed INTEGER NOT NULL, speaker TEXT NOT NULL, at TEXT NOT NULL,
            stamp DOUBLE PRECISION NOT NULL, periods TEXT NOT NULL, thread TEXT NOT NULL, turn INTEGER NOT NULL,
            role TEXT NOT NULL, parent INTEGER NOT NULL, expires DOUBLE PRECISION NOT NULL, uses INTEGER NOT NULL,
            used DOUBLE PRECISION NOT NULL)""",
        "CREATE INDEX memories_by_ref ON memories (ref)",
        "CREATE INDEX memories_by_date ON memories (stamp)",
        "CREATE INDEX memories_by_turn ON memories (thread, place, turn)",
        "CREATE INDEX memories_by_title ON memories (title_key) WHERE title_key <> ''",
        "CREATE INDEX memories_by_parent ON memories (parent) WHERE parent <> 0",
        "CREATE INDEX memories_that_expire ON memories (expires) WHERE expires > 0",
        """CREATE TABLE memory_facts (
            memory_id INTEGER NOT NULL, slot TEXT NOT NULL, value TEXT NOT NULL, words TEXT NOT NULL,
            stamp DOUBLE PRECISION NOT NULL, replaces INTEGER NOT NULL, is_whole INTEGER NOT NULL,
            is_kept INTEGER NOT NULL)""",
        "CREATE INDEX facts_by_memory ON memory_facts (memory_id)",
        "CREATE INDEX facts_by_slot ON memory_facts (slot, stamp)",
        """CREATE TABLE memory_links (
            ref INTEGER NOT NULL, kind TEXT NOT NULL, target INTEGER NOT NULL, title_key TEXT NOT NULL,
            PRIMARY KEY (ref, kind, target, title_key))""",
        "CREATE INDEX links_by_target ON memory_links (target)",
        "CREATE INDEX links_by_title ON memory_links (title_key)",
        # What a row was before a decision changed it.
        """CREATE TABLE memory_undo (
            decision_id INTEGER NOT NULL, memory_id INTEGER NOT NULL, state TEXT NOT NULL, confirmed INTEGER NOT
            NULL)""",
        """CREATE TABLE gaps (
            place TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL, misses INTEGER NOT NULL, at TEXT NOT NULL,
            PRIMARY KEY (place, key))""",
        """CREATE TABLE wordings (
            place TEXT NOT NULL, wording TEXT NOT NULL, standard TEXT NOT NULL, ref INTEGER NOT NULL,
            hits INTEGER NOT NULL, PRIMARY KEY (place, wording, ref))""",
        "CREATE INDEX wordings_that_bridge ON wordings (place) WHERE standard <> ''",
        """CREATE TABLE distilled (
            place TEXT NOT NULL, thread TEXT NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (place, thread))""",
        "INSERT INTO counters VALUES ('memories', 0), ('erasures', 0)",
    ):
        db.rows(statement)


def m006_profiles(db: Database) -> None:
    for statement in (
        """CREATE TABLE profiles (
            id INTEGER PRIMARY KEY, scope TEXT NOT NULL, entity TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL,
            digest TEXT NOT NULL, cited TEXT NOT NULL, UNIQUE (entity, scope))""",
        """CREATE TABLE profile_quotes (
            profile_id INTEGER NOT NULL REFERENCES profiles (id) ON DELETE CASCADE, source_id INTEGER NOT NULL,
            quote TEXT NOT NULL)""",
        "CREATE INDEX quotes_by_profile ON profile_quotes (profile_id)",
        "CREATE INDEX quotes_by_source ON profile_quotes (source_id)",
        """CREATE TABLE memory_graphs (
            memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE, graph TEXT NOT NULL)""",
        """CREATE TABLE memory_names (
            key TEXT NOT NULL, memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
            PRIMARY KEY (key, memory_id))""",
        "CREATE INDEX names_by_memory ON memory_names (memory_id)",
        "INSERT INTO counters VALUES ('profiles', 0)",
    ):
        db.rows(statement)


def m007_tasks(db: Database) -> None:
    for statement in (
        "ALTER TABLE audit ADD COLUMN seal TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE tasks (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, status TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
            updated DOUBLE PRECISION NOT NULL, age TEXT NOT NULL, record BLOB)""",
        """CREATE TABLE task_events (
            task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE, number INTEGER NOT NULL, line TEXT NOT NULL,
            PRIMARY KEY (task_id, number))""",
        """CREATE TABLE task_answers (
            task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE, number INTEGER NOT NULL,
            action TEXT NOT NULL, choice TEXT NOT NULL, person TEXT NOT NULL, decision_id INTEGER NOT NULL,
            PRIMARY KEY (task_id, number))""",
        """CREATE TABLE tallies (
            owner TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL,
            PRIMARY KEY (owner, kind, name))""",
        "CREATE TABLE replaced_files (decision_id INTEGER PRIMARY KEY, what TEXT NOT NULL)",
    ):
        db.rows(statement)


def m008_peers(db: Database) -> None:
    for statement in (
        """CREATE TABLE nonces (
            sender TEXT NOT NULL, nonce TEXT NOT NULL, keep_until DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (sender, nonce))""",
        "CREATE INDEX nonces_by_age ON nonces (keep_until)",
        "CREATE TABLE registrations (agent TEXT PRIMARY KEY, offer TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL)",
    ):
        db.rows(statement)


def m009_tokens(db: Database) -> None:
    db.rows(
        """CREATE TABLE tokens (
            digest TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, person TEXT NOT NULL, role TEXT NOT NULL,
            collections TEXT NOT NULL, per_minute INTEGER NOT NULL, made TEXT NOT NULL, revoked TEXT NOT NULL)"""
    )


def m010_namings_and_confined_decisions(db: Database) -> None:
    db.rows("DROP INDEX names_by_key")
    db.rows(
        "CREATE INDEX names_by_key ON names (key /* covering */, qualifier, name, type, role, born, detail, source_id)"
    )
    # A decision with no row here holds in every collection.
    db.rows(
        """CREATE TABLE decided_in (
            decision_id INTEGER NOT NULL, collection TEXT NOT NULL, PRIMARY KEY (decision_id, collection))"""
    )


MIGRATIONS = (
    m001_sources,
    m002_graph,
    m003_review,
    m004_models,
    m005_memory,
    m006_profiles,
    m007_tasks,
    m008_peers,
    m009_tokens,
    m010_namings_and_confined_decisions,
)


def migrate(db: Database) -> None:
    if _version(db) == len(MIGRATIONS):
        return
    with db.writing():
        # Read again: another process may have migrated while this one waited.
        for step in MIGRATIONS[_version(db) :]:
            step(db)
        db.set_version(len(MIGRATIONS))


def _version(db: Database) -> int:
    version = db.version()
    if version > len(MIGRATIONS):
        raise LibraryUnavailable(
            f"The library at {db.place} is from a newer youju (format {version}). Upgrade youju to open it.",
            f"文库 {db.place} 由更新版本的 youju 写成（格式 {version}）。请先升级 youju。",
        )
    return version
