"""Compares a question's keys with another solver's, and finds gradients with no calculus."""

import numpy as np

from tests.support.problems import floats


def gradient(function, at, step=1e-5):
    """By central differences, in the shape of `at`."""
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + nudge) - function(at - nudge)) / (2 * step) for nudge in nudges], at.shape)


def keys(fields):
    return [field.key_text() for field in fields.values()]


def agrees(fields, expected):
    """The parts are those expected, in order, and each has that key: numbers, or a choice's text."""
    assert list(fields) == list(expected)
    for part, value in expected.items():
        if isinstance(value, str):
            assert fields[part].key_text() == value
        else:
            np.testing.assert_allclose(floats(fields[part].key), np.ravel(value), atol=1e-6, err_msg=part)
