-- One row per run of particles that may cling to the front of a word, and one for none.
-- @letters The particles.
create table store.particles (
    letters varchar not null
);
