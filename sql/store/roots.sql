-- One row per file or folder given to ingest. Refresh looks at these again.
-- @path Its absolute path.
-- @options How its files are split and labelled, as JSON.
create table store.roots (
    path varchar not null,
    options varchar not null
);
