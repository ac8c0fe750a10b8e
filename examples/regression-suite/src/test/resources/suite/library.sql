CREATE TABLE book (
  book_id   INTEGER PRIMARY KEY,
  title     TEXT NOT NULL,
  published INTEGER NOT NULL
);

CREATE TABLE member (
  member_id INTEGER PRIMARY KEY,
  name      TEXT NOT NULL,
  email     TEXT NOT NULL UNIQUE
);

CREATE TABLE loan (
  loan_id     INTEGER PRIMARY KEY,
  book_id     INTEGER NOT NULL REFERENCES book (book_id),
  member_id   INTEGER NOT NULL REFERENCES member (member_id),
  returned_on DATE
);
