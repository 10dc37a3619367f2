-- One row per rule of the tokeniser, which a query goes through as the texts did.
-- @step Its place among the rules.
-- @pattern A regular expression.
-- @replacement What takes the place of each match.
create table store.query_rules (
    step integer not null,
    pattern varchar not null,
    replacement varchar not null
);
