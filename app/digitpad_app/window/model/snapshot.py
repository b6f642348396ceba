"""What the store held at one moment. It is read off the UI thread."""

from collections import Counter
from dataclasses import dataclass, field, replace

from digitpad import InputError
from digitpad.store import CollectionInfo, Store, UnknownCollection


@dataclass(frozen=True)
class Snapshot:
    revision: str | None = ""
    collection: CollectionInfo = field(default_factory=CollectionInfo)
    collections: tuple[CollectionInfo, ...] = (CollectionInfo(),)
    counts: dict[str, int] = field(default_factory=dict)
    """Samples for each label, in the order that the labels were first taught."""

    def refreshed(self, store: Store) -> "Snapshot | None":
        """Itself if nothing has changed, and None if the collection is gone."""
        try:
            revision = store.revision()
            if revision == self.revision:
                return self
            counts = Counter(label for _, label, _, _ in store.rows())
            return Snapshot(revision, store.collection.info(), (*store.collection.all(),), counts)
        except UnknownCollection:
            return None
        except InputError as error:  # the next answer reports it
            return replace(self, revision=str(error))
