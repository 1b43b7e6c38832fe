"""The HTML report, and exports of its tables and figures."""
