"""One of every kind of object, made as a user would."""

from tests.support.data import EXAMPLES


def make_everything(api):
    """Return their addresses."""
    urls = []

    def run(url, **body):
        job = api.finished(api.start(url, **body))
        assert job["state"] == "succeeded", job
        urls.extend([f"/v1/jobs/{job['id']}", job["result"]["url"]])
        return job["result"]

    def upload(name):
        dataset = api.upload(EXAMPLES / name)["id"]
        urls.append(f"/v1/datasets/{dataset}")
        return dataset

    survey = {"dataset_id": upload("survey.csv"), "recode": {"sleep_trouble": {"at_least": 2}}}
    other = run("/v1/networks", **survey, where={"group": "control"})
    network = run("/v1/networks", **survey, where={"group": "patient"})
    run(f"{network['url']}/bootstrap", n_resamples=20, n_compared=4, seed=1)
    run(f"{network['url']}/stability", n_resamples=20, seed=1)
    run(f"{network['url']}/interventions", direction="alleviate", seed=1)
    run(f"{network['url']}/sample-size", sample_sizes=[100], repeats=3, seed=1)
    run(
        "/v1/comparisons", network_a=network["id"], network_b=other["id"], n_permutations=20, seed=1
    )
    cell = {"graph": "random", "connectivity": 0.3, "n_nodes": 5, "n_rows": 50}
    run("/v1/recovery-studies", **cell, repeats=3, seed=1)

    songs = {"dataset_id": upload("songs.csv"), "labels": ["tags"], "seed": 1}
    run("/v1/evaluations", **songs, methods=[{"method": "mlknn"}], folds=2)
    run("/v1/classifiers", **songs)
    return urls
