from paragate.training.intent_trials import BANKING, Requests


def test_a_trial_is_repeatable_and_misfiles_about_a_tenth(shared_data, vectors):
    requests = Requests(shared_data / BANKING, vectors)
    trial = requests.trial("close", 20, workers=True)
    assert trial == requests.trial("close", 20, workers=True)
    assert len({entry.written.prompt.intent for entry in trial.entries}) == 45
    assert len(trial.truths) == sum(len(entry.places) for entry in trial.entries) == 900
    assert 60 < trial.truths.count("misfiled") < 120
