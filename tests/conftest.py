import os
from pathlib import Path

from hypothesis import HealthCheck, settings

import quartofour

# The commands that the tests start must find the same package, whatever their folder.
os.environ["PYTHONPATH"] = str(Path(quartofour.__file__).parent.parent)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
