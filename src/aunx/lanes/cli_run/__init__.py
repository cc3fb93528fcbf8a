"""`aunx cli-run`: one lane in the caller's folder, held to a contract."""
