-- One row per grammatical prefix or suffix that is counted.
create view affixes as
select
    feature,
    kind,
    letters,
    language
from store.affixes;
