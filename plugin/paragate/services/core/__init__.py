"""What every service uses: transactions, signing, lookups, the audit trail and alerts."""
