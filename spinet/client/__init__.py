"""The library's calls, run on a server."""

from typing import Self
from urllib.parse import quote

from spinet.client.connection import Connection
from spinet.client.remote import RemoteBackend, held_from
from spinet.interface.calls import Calls
from spinet.interface.classifier import Classifier
from spinet.interface.network import Network
from spinet.multilabel.view import ClassifierView
from spinet.networks.view import NetworkView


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
        return Network(held_from(answer, NetworkView), self._backend)

    def get_classifier(self, id: str) -> Classifier:
        """Fetch a classifier that the server keeps.

        Parameters
        ----------
        id : str

        Returns
        -------
        Classifier
        """
        answer = self._backend.get(f"/v1/classifiers/{quote(id, safe='')}")
        return Classifier(held_from(answer, ClassifierView), self._backend)

    def close(self) -> None:
        """Close its connections. A `with` block does this at its end."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"spinet.Client({self._connection.url!r})"
