CREATE TABLE bed (bed_id INTEGER PRIMARY KEY, label TEXT NOT NULL UNIQUE, zone TEXT,
  area INTEGER NOT NULL CHECK (area > 0), code INTEGER UNIQUE);
CREATE TABLE plant (plant_id INTEGER PRIMARY KEY, species TEXT NOT NULL, colour TEXT,
  height INTEGER, bed_id INTEGER REFERENCES bed(bed_id), sown DATE);
CREATE TABLE harvest (plant_id INTEGER NOT NULL REFERENCES plant(plant_id),
  week INTEGER NOT NULL, grams INTEGER NOT NULL, price REAL, picked_on TEXT,
  grade TEXT CHECK (grade IN ('a', 'b', 'c')), PRIMARY KEY (plant_id, week));
CREATE TABLE diary (bed_id INTEGER, note TEXT COLLATE NOCASE, hours NUMERIC,
  tag TEXT REFERENCES plant(plant_id), written DATETIME);
