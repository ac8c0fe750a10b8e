INSERT INTO customer VALUES
  (1, 'Alpine Club', 'alpine@example.com', 'Austria', '555-0101', '2023-02-11'),
  (2, 'Bay Paddlers', 'bay@example.com', 'Canada', '555-0102', '2023-07-30'),
  (3, 'Cedar School', 'cedar@example.com', 'Canada', '555-0103', '2024-01-15'),
  (4, 'Dune Tours', 'dune@example.com', 'Morocco', '555-0104', '2024-05-02'),
  (5, 'Fjord Guides', 'fjord@example.com', 'Norway', '555-0105', '2024-11-19'),
  (6, 'Glacier Lodge', 'glacier@example.com', 'Norway', '555-0106', '2025-03-08'),
  (7, 'Heath Runners', 'heath@example.com', 'Canada', '555-0107', '2025-06-21');

INSERT INTO category VALUES (1, 'Tents'), (2, 'Packs'), (3, 'Cooking'), (4, 'Lighting'), (5, 'Maps');

INSERT INTO product VALUES
  (1, 'Ridge tent', 1, 289.0, 12),
  (2, 'Dome tent', 1, 179.5, 0),
  (3, 'Tarp', 1, 49.0, 40),
  (4, 'Day pack', 2, 64.0, 25),
  (5, 'Trek pack', 2, 149.0, 7),
  (6, 'Gas stove', 3, 39.5, 31),
  (7, 'Pot set', 3, 27.0, 4),
  (8, 'Head lamp', 4, 22.5, 58),
  (9, 'Lantern', 4, 34.0, 16);

INSERT INTO orders VALUES
  (1, 1, '2024-03-04', 'shipped', NULL),
  (2, 2, '2024-06-17', 'shipped', 'SUMMER'),
  (3, 1, '2024-09-25', 'cancelled', NULL),
  (4, 3, '2024-12-02', 'shipped', 'SCHOOL'),
  (5, 4, '2025-01-20', 'shipped', NULL),
  (6, 1, '2025-02-14', 'shipped', NULL),
  (7, 5, '2025-04-09', 'open', NULL),
  (8, 2, '2025-07-01', 'open', 'SUMMER');

INSERT INTO order_item VALUES
  (1, 1, 2, 269.0), (1, 6, 2, 39.5), (2, 4, 6, 64.0), (2, 8, 6, 19.0), (3, 2, 1, 179.5),
  (4, 3, 8, 49.0), (4, 7, 4, 27.0), (4, 8, 20, 22.5), (5, 1, 3, 289.0), (6, 5, 2, 149.0),
  (7, 6, 5, 39.5), (8, 4, 1, 64.0);

INSERT INTO review VALUES
  (1, 1, 1, 5, 'Stood through a storm.'),
  (2, 1, 4, 4, NULL),
  (3, 4, 2, 3, 'The zip sticks.'),
  (4, 8, 3, 5, 'Bright and light.'),
  (5, 8, 2, 2, 'Short battery life.'),
  (6, 6, 1, 4, NULL);
