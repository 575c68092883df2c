"""Prints the three commonest words of the files that it is given, with one Ray task for each file."""

import re
import sys
from collections import Counter
from pathlib import Path

import ray


def count_words(file: str) -> Counter[str]:
    return Counter(re.findall(r"[a-z]+", Path(file).read_text().lower()))


counts = ray.get([ray.remote(count_words).remote(file) for file in sys.argv[1:]])
for word, count in sum(counts, Counter[str]()).most_common(3):
    print(f"{word}: {count}")
