"""The work database's schema. A released step never changes; add another below it."""

from sqlite_utils import Database, Migrations

from glossweave.store.first_schema import items_from_tables

migrations = Migrations("glossweave")

_FIRST_TABLES = """
create table jobs (
    id text primary key, target text not null, touched real not null, parsed integer not null,
    record text not null);
create table documents (
    job text references jobs on delete cascade, position integer, name text not null,
    source text not null, output blob, primary key (job, position));
create index documents_by_name on documents (name);
create table rows (
    job text references jobs on delete cascade, number integer, document integer not null,
    row text not null, primary key (job, number));
create table chunks (
    id integer primary key autoincrement, job text references jobs on delete cascade,
    rows text not null, gists text);
create index chunks_by_job on chunks (job);
create table terms (id integer primary key, job text references jobs on delete cascade, term text not null);
create index terms_by_job on terms (job);
create table replies (key text primary key, job text references jobs on delete cascade, reply text not null);
create index replies_by_job on replies (job);
create table spending (
    job text references jobs on delete cascade, step text not null, spending text not null,
    settled integer not null default 0);
create index spending_by_job on spending (job);
create table outlays (
    run text, job text references jobs on delete cascade, cost real not null, primary key (run, job));
create table examples (job text primary key references jobs on delete cascade, pairs text);
create table outputs (path text primary key, digest text not null, inputs text not null, entry text not null)
"""


@migrations()
def first_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)


@migrations()
def one_table_of_items(db: Database) -> None:
    """The work database becomes one of several stores, which all hold texts by key."""
    db.execute("create table items (key text primary key, value text not null, touched real not null)")
    db.conn.executemany("insert or replace into items values (?, ?, ?)", list(items_from_tables(db)))
    for table in "documents rows chunks terms replies spending outlays examples outputs jobs".split():  # noqa: SIM905
        db.execute(f"drop table {table}")
