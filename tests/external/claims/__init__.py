"""Every sentence that a memo may hold, and how to check it without the Rust. test_claims.py runs these."""
