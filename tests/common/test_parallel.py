from itertools import count, islice

import pytest

from wayworks.common.parallel import Workers, parallel_map


def test_answers_keep_their_order_and_jobs_are_taken_only_as_needed():
    jobs = count()
    assert list(islice(parallel_map(str, jobs, Workers(4)), 50)) == [str(number) for number in range(50)]
    assert next(jobs) < 70


def test_a_failure_reaches_the_caller():
    with pytest.raises(ValueError, match="three"):
        list(parallel_map(int, ["1", "2", "three"], Workers(2)))
