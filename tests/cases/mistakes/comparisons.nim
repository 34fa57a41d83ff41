let s = "a"
if s == 'a': discard # error E0601
if s[0] == "a": discard # error E0601
if s.len == "3": discard # error E0601
if 1 < 2 < 3: discard # error E0601
if 3 in s: discard # error E0601
