--
-- PostgreSQL database dump
--

\restrict 0123456789abcdef

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: archive; Type: SCHEMA; Schema: -; Owner: relmatch
--

CREATE SCHEMA archive;


ALTER SCHEMA archive OWNER TO relmatch;

--
-- Name: mood; Type: TYPE; Schema: public; Owner: relmatch
--

CREATE TYPE public.mood AS ENUM (
    'calm',
    'cross'
);


ALTER TYPE public.mood OWNER TO relmatch;

--
-- Name: positive; Type: DOMAIN; Schema: public; Owner: relmatch
--

CREATE DOMAIN public.positive AS integer NOT NULL
	CONSTRAINT positive_check CHECK ((VALUE > 0));


ALTER DOMAIN public.positive OWNER TO relmatch;

--
-- Name: touch(); Type: FUNCTION; Schema: public; Owner: relmatch
--

CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.added := now(); RETURN NEW; END; $$;


ALTER FUNCTION public.touch() OWNER TO relmatch;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: book; Type: TABLE; Schema: archive; Owner: relmatch
--

CREATE TABLE archive.book (
    id integer,
    title text
);


ALTER TABLE archive.book OWNER TO relmatch;

--
-- Name: author; Type: TABLE; Schema: public; Owner: relmatch
--

CREATE TABLE public.author (
    id integer NOT NULL,
    "Name" character varying(40) NOT NULL,
    email text,
    temper public.mood DEFAULT 'calm'::public.mood,
    tags text[],
    born date,
    CONSTRAINT author_born_check CHECK ((born > '1800-01-01'::date))
);


ALTER TABLE public.author OWNER TO relmatch;

--
-- Name: author_id_seq; Type: SEQUENCE; Schema: public; Owner: relmatch
--

CREATE SEQUENCE public.author_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.author_id_seq OWNER TO relmatch;

--
-- Name: author_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: relmatch
--

ALTER SEQUENCE public.author_id_seq OWNED BY public.author.id;


--
-- Name: book; Type: TABLE; Schema: public; Owner: relmatch
--

CREATE TABLE public.book (
    id bigint NOT NULL,
    author_id integer,
    editor_id integer,
    code character(4) COLLATE pg_catalog."C",
    pages public.positive,
    price numeric(6,2),
    sheets integer GENERATED ALWAYS AS (((pages)::integer / 2)) STORED,
    added timestamp with time zone DEFAULT now()
);


ALTER TABLE public.book OWNER TO relmatch;

--
-- Name: TABLE book; Type: COMMENT; Schema: public; Owner: relmatch
--

COMMENT ON TABLE public.book IS 'one; row a book';


--
-- Name: book_id_seq; Type: SEQUENCE; Schema: public; Owner: relmatch
--

ALTER TABLE public.book ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.book_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: loan; Type: TABLE; Schema: public; Owner: relmatch
--

CREATE TABLE public.loan (
    book_id bigint NOT NULL,
    day date NOT NULL
)
PARTITION BY RANGE (day);


ALTER TABLE public.loan OWNER TO relmatch;

--
-- Name: loan_2020; Type: TABLE; Schema: public; Owner: relmatch
--

CREATE TABLE public.loan_2020 (
    book_id bigint NOT NULL,
    day date NOT NULL
);


ALTER TABLE public.loan_2020 OWNER TO relmatch;

--
-- Name: tally; Type: MATERIALIZED VIEW; Schema: public; Owner: relmatch
--

CREATE MATERIALIZED VIEW public.tally AS
 SELECT count(*) AS count
   FROM public.book
  WITH NO DATA;


ALTER TABLE public.tally OWNER TO relmatch;

--
-- Name: thick; Type: VIEW; Schema: public; Owner: relmatch
--

CREATE VIEW public.thick AS
 SELECT book.id,
    book.pages
   FROM public.book
  WHERE ((book.pages)::integer > 500);


ALTER TABLE public.thick OWNER TO relmatch;

--
-- Name: loan_2020; Type: TABLE ATTACH; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.loan ATTACH PARTITION public.loan_2020 FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');


--
-- Name: author id; Type: DEFAULT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.author ALTER COLUMN id SET DEFAULT nextval('public.author_id_seq'::regclass);


--
-- Data for Name: book; Type: TABLE DATA; Schema: archive; Owner: relmatch
--

COPY archive.book (id, title) FROM stdin;
\.


--
-- Data for Name: author; Type: TABLE DATA; Schema: public; Owner: relmatch
--

COPY public.author (id, "Name", email, temper, tags, born) FROM stdin;
1	O'Neil; CREATE TABLE x	\N	calm	\N	\N
\.


--
-- Data for Name: book; Type: TABLE DATA; Schema: public; Owner: relmatch
--

COPY public.book (id, author_id, editor_id, code, pages, price, added) FROM stdin;
\.


--
-- Data for Name: loan_2020; Type: TABLE DATA; Schema: public; Owner: relmatch
--

COPY public.loan_2020 (book_id, day) FROM stdin;
\.


--
-- Name: author_id_seq; Type: SEQUENCE SET; Schema: public; Owner: relmatch
--

SELECT pg_catalog.setval('public.author_id_seq', 1, true);


--
-- Name: book_id_seq; Type: SEQUENCE SET; Schema: public; Owner: relmatch
--

SELECT pg_catalog.setval('public.book_id_seq', 1, false);


--
-- Name: author author_Name_key; Type: CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.author
    ADD CONSTRAINT "author_Name_key" UNIQUE ("Name");


--
-- Name: author author_pkey; Type: CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.author
    ADD CONSTRAINT author_pkey PRIMARY KEY (id);


--
-- Name: book book_pkey; Type: CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.book
    ADD CONSTRAINT book_pkey PRIMARY KEY (id);


--
-- Name: loan loan_pkey; Type: CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.loan
    ADD CONSTRAINT loan_pkey PRIMARY KEY (book_id, day);


--
-- Name: loan_2020 loan_2020_pkey; Type: CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.loan_2020
    ADD CONSTRAINT loan_2020_pkey PRIMARY KEY (book_id, day);


--
-- Name: author_email; Type: INDEX; Schema: public; Owner: relmatch
--

CREATE UNIQUE INDEX author_email ON public.author USING btree (lower(email));


--
-- Name: book_code; Type: INDEX; Schema: public; Owner: relmatch
--

CREATE UNIQUE INDEX book_code ON public.book USING btree (code) WHERE (price > (0)::numeric);


--
-- Name: loan_2020_pkey; Type: INDEX ATTACH; Schema: public; Owner: relmatch
--

ALTER INDEX public.loan_pkey ATTACH PARTITION public.loan_2020_pkey;


--
-- Name: book touch; Type: TRIGGER; Schema: public; Owner: relmatch
--

CREATE TRIGGER touch BEFORE UPDATE ON public.book FOR EACH ROW EXECUTE FUNCTION public.touch();


--
-- Name: book book_author_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.book
    ADD CONSTRAINT book_author_id_fkey FOREIGN KEY (author_id) REFERENCES public.author(id) ON DELETE CASCADE;


--
-- Name: book book_editor_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: relmatch
--

ALTER TABLE ONLY public.book
    ADD CONSTRAINT book_editor_id_fkey FOREIGN KEY (editor_id) REFERENCES public.author(id) NOT VALID;


--
-- Name: tally; Type: MATERIALIZED VIEW DATA; Schema: public; Owner: relmatch
--

REFRESH MATERIALIZED VIEW public.tally;


--
-- PostgreSQL database dump complete
--

\unrestrict 0123456789abcdef

