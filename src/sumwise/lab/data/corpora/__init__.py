"""The bundled models' training corpora, and the suites that they are scored on."""
