"""The library's calls, run on a server."""

from typing import Any, Self
from urllib.parse import quote

from spinet.classifiers.schema import ClassifierView
from spinet.client.connection import Connection
from spinet.client.remote import RemoteBackend, handle_from
from spinet.core.errors import InvalidInputError
from spinet.interface.calls import Calls
from spinet.interface.classifier import Classifier
from spinet.interface.network import Network
from spinet.networks.schema import NetworkView


class Client(Calls):
    """The calls of `spinet`, run on a server, with the same results.

    It uploads the data, waits for each job with a progress bar, and cancels the job on Ctrl-C. A
    request that fails on the way is sent again, in a way that never does the work twice. What it
    makes stays on the server, under the result's `id`.

    Parameters
    ----------
    url : str, default "http://127.0.0.1:8000"
    key : str, optional
        If the server needs one.
    retry_seconds : float, default 120
        How long to keep trying while the server restarts, or says that it is busy.

    Examples
    --------
    >>> network = spinet.Client("http://127.0.0.1:8000").fit_network("survey.csv")
    >>> network.bootstrap(n_resamples=1000).plot()
    """

    _backend: RemoteBackend

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        key: str | None = None,
        *,
        retry_seconds: float = 120,
    ) -> None:
        self._connection = Connection(url, key, retry_seconds)
        super().__init__(RemoteBackend(self._connection))

    def get_network(self, id: str) -> Network:
        """Fetch a network that the server keeps.

        Parameters
        ----------
        id : str

        Returns
        -------
        Network
            Its `report` holds the analyses that are run from now on.
        """
        answer = self._backend.get(f"/v1/networks/{quote(id, safe='')}")
        return Network(handle_from(answer, NetworkView), self._backend)

    def get_classifier(self, id: str) -> Classifier:
        """Fetch a classifier that the server keeps.

        Parameters
        ----------
        id : str
            Or an alias. The result stays the classifier that the alias points to now.

        Returns
        -------
        Classifier
        """
        answer = self._backend.get(f"/v1/classifiers/{quote(id, safe='')}")
        return Classifier(handle_from(answer, ClassifierView), self._backend)

    def set_alias(self, name: str, classifier: Classifier | str) -> dict[str, Any]:
        """Make or switch a name that works wherever a classifier's id does.

        Parameters
        ----------
        name : str
        classifier : Classifier or str
            One on this server, or its id. To roll back, give an id from the alias's history.

        Returns
        -------
        dict
            As from `get_alias`.
        """
        id = classifier if isinstance(classifier, str) else classifier.id
        if id is None:
            message = (
                "This classifier is on no server. Save it, and give it to the client's `load`."
            )
            raise InvalidInputError(message)
        response = self._connection.send("PUT", _alias_path(name), json={"classifier_id": id})
        return dict(response.json())

    def get_alias(self, name: str) -> dict[str, Any]:
        """Look up what a name points to, and has pointed to.

        Parameters
        ----------
        name : str

        Returns
        -------
        dict
            With `classifier_id`, and `history`, which has the newest first.
        """
        return dict(self._backend.get(_alias_path(name)))

    def delete_alias(self, name: str) -> None:
        """Remove a name and its history. The classifiers stay.

        Parameters
        ----------
        name : str
        """
        self._connection.send("DELETE", _alias_path(name))

    def close(self) -> None:
        """Close its connections. A `with` block does this at its end."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"spinet.Client({self._connection.url!r})"


def _alias_path(name: str) -> str:
    return f"/v1/aliases/{quote(name, safe='')}"
