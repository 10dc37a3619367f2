-- One row per fact that the warehouse keeps about itself, such as its format version.
-- @name The fact.
-- @value Its value.
create table store.settings (
    name varchar not null,
    value varchar not null
);
