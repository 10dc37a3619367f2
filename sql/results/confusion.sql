-- One row per study, model, true class and predicted class: the confusion matrix of the held-out samples.
-- @samples Number of samples.
create view confusion as
select
    study,
    model,
    actual,
    predicted,
    count(*) as samples
from predictions
where actual is not null
group by study, model, actual, predicted;
