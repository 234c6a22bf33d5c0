package blog

func Is(string) bool { return false }
