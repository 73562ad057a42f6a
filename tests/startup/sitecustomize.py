"""Python imports this module when a test's worker, kernel or other subprocess starts."""

import sys

# jsonschema imports this optional package if it can, which takes over a second. It only validates
# the formats "iri" and "iri-reference", which the schemas of charts and notebooks do not use.
sys.modules["rfc3987_syntax"] = None
