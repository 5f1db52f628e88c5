BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'glossweave','first_tables','2027-01-04 14:21:43.473828+00:00');
CREATE TABLE chunks (
    id integer primary key autoincrement, job text references jobs on delete cascade,
    rows text not null, gists text);
INSERT INTO "chunks" VALUES(1,'cb796eefe5e6a15ad844497314118173','[0]',NULL);
INSERT INTO "chunks" VALUES(2,'b28891634cf54820d08774a0eb677179','[0, 1]',NULL);
INSERT INTO "chunks" VALUES(3,'158e6962aac6057dee731b18f66f125a','[0]',NULL);
CREATE TABLE documents (
    job text references jobs on delete cascade, position integer, name text not null,
    source text not null, output blob, primary key (job, position));
INSERT INTO "documents" VALUES('cb796eefe5e6a15ad844497314118173',0,'text:934265b817212001319bb62ef52a75de','{"name":"text:934265b817212001319bb62ef52a75de","format":"text","data":"VGhlbiB0aGUga2VlcGVyIHNsZXB0Lg=="}',X'47657761206465636F2073617469206B756D612E');
INSERT INTO "documents" VALUES('b28891634cf54820d08774a0eb677179',0,'text:page','{"name":"text:page","format":"text","data":"VGhlbiB0aGUga2VlcGVyIHdva2UuCgpIZSBsaXQgdGhlIGxhbXAgYnkgdGhlIGdhdGUu"}',X'47657761206465636F20736174692068656C752E0A0A54616B6F2064616E61206465636F207069736F2062616C61206465636F20636170612E');
INSERT INTO "documents" VALUES('158e6962aac6057dee731b18f66f125a',0,'text:fd9154749e35302b4edf3f00254ae651','{"name":"text:fd9154749e35302b4edf3f00254ae651","format":"text","data":"VGhlbiBNYXJsb3cgc2xlcHQu"}',X'47657761204D61726C6F6666206B756D612E');
CREATE TABLE examples (job text primary key references jobs on delete cascade, pairs text);
INSERT INTO "examples" VALUES('cb796eefe5e6a15ad844497314118173','[]');
INSERT INTO "examples" VALUES('b28891634cf54820d08774a0eb677179','[]');
INSERT INTO "examples" VALUES('158e6962aac6057dee731b18f66f125a','[]');
CREATE TABLE jobs (
    id text primary key, target text not null, touched real not null, parsed integer not null,
    record text not null);
INSERT INTO "jobs" VALUES('cb796eefe5e6a15ad844497314118173','de',1.79907251251179051403e+09,1,'{"id":"cb796eefe5e6a15ad844497314118173","target":"de","source":"en","stated_source":null,"recipe":{"model":"stand-in","prepass_model":"","reviewer_model":"","fallback_models":[],"temperature":null,"prepass_temperature":0.1,"reviewer_temperature":null,"quality":"standard","style":"","chunk_tokens":1500,"chunk_keys":80,"short_chunk_tokens":120,"prepass":true,"prepass_terms":20,"approve_terms":false,"learn_terms":true,"reconcile":true,"neighbour_tokens":200,"rollover_pairs":3,"rollover_share":null,"rollover_strategy":"tail","rollover_tokens":800,"retrieval_count":2,"retrieval_window":200,"retriever":"lexical","embedding_model":"text-embedding-3-small","similarity_weight":0.8,"recency_weight":0.2,"summary_every":4,"encoding":"utf-8","front_matter_keys":["title","description","summary","subtitle","sidebar_label","linkTitle"],"bilingual":false,"extra_body":{}},"for_text":true,"afresh":false,"undelivered":{},"brief":"","summary":{"source":"","target":""},"names":[],"problems":[],"term_mentions":0,"term_departures":0,"parsed":true,"prepared":false,"approved":false,"reconciled_rounds":0,"finished":true}');
INSERT INTO "jobs" VALUES('b28891634cf54820d08774a0eb677179','de',1.79907251303905177117e+09,1,'{"id":"b28891634cf54820d08774a0eb677179","target":"de","source":"en","stated_source":null,"recipe":{"model":"stand-in","prepass_model":"","reviewer_model":"","fallback_models":[],"temperature":null,"prepass_temperature":0.1,"reviewer_temperature":null,"quality":"standard","style":"","chunk_tokens":1500,"chunk_keys":80,"short_chunk_tokens":120,"prepass":true,"prepass_terms":20,"approve_terms":false,"learn_terms":true,"reconcile":true,"neighbour_tokens":200,"rollover_pairs":3,"rollover_share":null,"rollover_strategy":"tail","rollover_tokens":800,"retrieval_count":2,"retrieval_window":200,"retriever":"lexical","embedding_model":"text-embedding-3-small","similarity_weight":0.8,"recency_weight":0.2,"summary_every":4,"encoding":"utf-8","front_matter_keys":["title","description","summary","subtitle","sidebar_label","linkTitle"],"bilingual":false,"extra_body":{}},"for_text":true,"afresh":false,"undelivered":{},"brief":"","summary":{"source":"","target":""},"names":[],"problems":[],"term_mentions":0,"term_departures":0,"parsed":true,"prepared":false,"approved":false,"reconciled_rounds":0,"finished":true}');
INSERT INTO "jobs" VALUES('158e6962aac6057dee731b18f66f125a','de',1.79907251362404465677e+09,1,'{"id":"158e6962aac6057dee731b18f66f125a","target":"de","source":"en","stated_source":null,"recipe":{"model":"stand-in","prepass_model":"","reviewer_model":"","fallback_models":[],"temperature":null,"prepass_temperature":0.1,"reviewer_temperature":null,"quality":"standard","style":"","chunk_tokens":1500,"chunk_keys":80,"short_chunk_tokens":120,"prepass":true,"prepass_terms":20,"approve_terms":false,"learn_terms":true,"reconcile":true,"neighbour_tokens":200,"rollover_pairs":3,"rollover_share":null,"rollover_strategy":"tail","rollover_tokens":800,"retrieval_count":2,"retrieval_window":200,"retriever":"lexical","embedding_model":"text-embedding-3-small","similarity_weight":0.8,"recency_weight":0.2,"summary_every":4,"encoding":"utf-8","front_matter_keys":["title","description","summary","subtitle","sidebar_label","linkTitle"],"bilingual":false,"extra_body":{}},"for_text":true,"afresh":false,"undelivered":{},"brief":"","summary":{"source":"","target":""},"names":[],"problems":[],"term_mentions":1,"term_departures":0,"parsed":true,"prepared":false,"approved":false,"reconciled_rounds":0,"finished":true}');
CREATE TABLE outlays (
    run text, job text references jobs on delete cascade, cost real not null, primary key (run, job));
CREATE TABLE outputs (path text primary key, digest text not null, inputs text not null, entry text not null);
CREATE TABLE replies (key text primary key, job text references jobs on delete cascade, reply text not null);
CREATE TABLE rows (
    job text references jobs on delete cascade, number integer, document integer not null,
    row text not null, primary key (job, number));
INSERT INTO "rows" VALUES('cb796eefe5e6a15ad844497314118173',0,0,'{"number":0,"document":0,"index":0,"segment":{"text":"Then the keeper slept.","line":1},"tokens":5,"work":{"translation":"Gewa deco sati kuma.","stage":"reviewed","model":"stand-in"}}');
INSERT INTO "rows" VALUES('b28891634cf54820d08774a0eb677179',0,0,'{"number":0,"document":0,"index":0,"segment":{"text":"Then the keeper woke.","line":1},"tokens":5,"work":{"translation":"Gewa deco sati helu.","stage":"reviewed","model":"stand-in"}}');
INSERT INTO "rows" VALUES('b28891634cf54820d08774a0eb677179',1,0,'{"number":1,"document":0,"index":1,"segment":{"text":"He lit the lamp by the gate.","line":3},"tokens":8,"work":{"translation":"Tako dana deco piso bala deco capa.","stage":"reviewed","model":"stand-in"}}');
INSERT INTO "rows" VALUES('158e6962aac6057dee731b18f66f125a',0,0,'{"number":0,"document":0,"index":0,"segment":{"text":"Then Marlow slept.","line":1},"tokens":5,"work":{"translation":"Gewa Marloff kuma.","stage":"reviewed","model":"stand-in"}}');
CREATE TABLE spending (
    job text references jobs on delete cascade, step text not null, spending text not null,
    settled integer not null default 0);
INSERT INTO "spending" VALUES('cb796eefe5e6a15ad844497314118173','translate','{"calls":1,"retries":0,"input_tokens":158,"output_tokens":13,"reasoning_tokens":0,"cost":null}',1);
INSERT INTO "spending" VALUES('b28891634cf54820d08774a0eb677179','translate','{"calls":1,"retries":0,"input_tokens":173,"output_tokens":29,"reasoning_tokens":0,"cost":null}',1);
INSERT INTO "spending" VALUES('158e6962aac6057dee731b18f66f125a','translate','{"calls":1,"retries":0,"input_tokens":174,"output_tokens":14,"reasoning_tokens":0,"cost":null}',1);
CREATE TABLE terms (id integer primary key, job text references jobs on delete cascade, term text not null);
INSERT INTO "terms" VALUES(1,'158e6962aac6057dee731b18f66f125a','{"source":"Marlow","target":"Marloff"}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX documents_by_name on documents (name);
CREATE INDEX chunks_by_job on chunks (job);
CREATE INDEX terms_by_job on terms (job);
CREATE INDEX replies_by_job on replies (job);
CREATE INDEX spending_by_job on spending (job);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('chunks',3);
COMMIT;
