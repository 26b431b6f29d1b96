import logging

import pytest


@pytest.fixture(autouse=True)
def weasyprint_warnings_fail(caplog, request):
    """WeasyPrint only logs what it cannot draw."""
    caplog.set_level(logging.WARNING, "weasyprint")
    yield
    logged = [record.getMessage() for record in caplog.get_records("call") if record.name == "weasyprint"]
    assert logged == [] or request.node.get_closest_marker("weasyprint_warns")


@pytest.fixture(autouse=True)
def no_fraction_is_made_from_a_single_digit():
    """That corrupts the interpreter: see `from_digits`."""
    before = bytes(2)[:1].hex()  # a slice of one byte is the shared object
    yield
    assert bytes(2)[:1].hex() == before
