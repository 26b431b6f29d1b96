import logging

import pytest


@pytest.fixture(autouse=True)
def weasyprint_warnings_fail(caplog, request):
    """WeasyPrint only logs what it cannot draw."""
    caplog.set_level(logging.WARNING, "weasyprint")
    yield
    logged = [record.getMessage() for record in caplog.get_records("call") if record.name == "weasyprint"]
    assert logged == [] or request.node.get_closest_marker("weasyprint_warns")
