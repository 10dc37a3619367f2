-- One row per work and form: H' over all the passages that have several witnesses (see entropy_of).
create view feature_entropy as
select * from entropy_of(null);
