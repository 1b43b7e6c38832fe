"""The chain that every suite shares: items, answers, predictions, scores and ranks."""
