"""What an import tells its user."""

from collections import defaultdict

from wayworks.common.errors import listed


class Notes:
    """Sentences, each with the names that it is about."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, sentence: str, *names: str) -> None:
        self._names[sentence].update(dict.fromkeys(names))

    def lines(self, *, most_names: int) -> list[str]:
        return [
            f"{sentence}: {listed(names, most_names)}." if names else f"{sentence}."
            for sentence, names in self._names.items()
        ]
