"""Django's settings. They come from the environment, so that all worker processes agree."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

HOME = Path(os.environ.get("SLOPEWISE_HOME", "slopewise-site")).resolve()
LINKS_FILE = HOME / "links.csv"
SITE_URL = os.environ.get("SLOPEWISE_URL", "http://127.0.0.1:8000").rstrip("/")
"""Where browsers reach the site. Links are built from this address, never from a request's Host header."""
IS_HTTPS = SITE_URL.startswith("https://")
IS_LOCAL = urlsplit(SITE_URL).hostname in ("localhost", "127.0.0.1", "::1")
"""Whether the site's links lead nowhere on another computer."""
MAX_REQUEST_BYTES = 32 * 2**20  # Room for three uploads of the largest size in one form.

_database: Any = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "site.sqlite",
    "CONN_MAX_AGE": None,
    # Every commit outlasts a crash. `services.durability` makes a commit outlast a power cut.
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA synchronous = NORMAL"},
}
if os.environ.get("DATABASE_URL"):
    _database = dj_database_url.config(conn_max_age=600, conn_health_checks=True)
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# `startup.prepare` sets SECRET_KEY from the database, which all machines share.
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
INSTALLED_APPS = ["slopewise.web", "slopewise.web.lti", "slopewise.web.api", "slopewise.web.jobs", "django_tasks_db"]
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
MIDDLEWARE = ["slopewise.web.http.middleware.security_headers", "slopewise.web.http.middleware.SessionMiddleware"]
ROOT_URLCONF = "slopewise.web.urls"
USE_I18N = False
TIME_ZONE = None
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # The review page and the model form post many fields.
DATA_UPLOAD_MAX_NUMBER_FILES = 20
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
