/* The workload of the bundled sample: a pretend media player with one audio glitch and one slow frame.
 * It runs as root in a guest with four CPUs; see data/sample/README.md. */

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define US 1000LL
#define MS 1000000LL
#define SECOND 1000000000LL

#define PLAY_TIME (3 * SECOND)
#define AUDIO_PERIOD (10 * MS)
#define AUDIO_CPU 2
#define HOG_START (1797 * MS)
#define HOG_TIME (21 * MS)
#define ARTWORK_START (2335 * MS)
#define ARTWORK_TIME (45 * MS)
#define REFRESH_HZ 60
#define QUEUE_SIZE 8
#define QUEUE_LOW 3

typedef struct
{
  const char *name;
  void (*run) (void);
  int first_cpu, last_cpu;
  int priority; /* SCHED_FIFO, or 0 */
} Thread;

static int marker_fd;
static int pid;
static long long start_time;
static atomic_int n_queued;
static sem_t queue_is_low;
static pthread_mutex_t overlay_lock = PTHREAD_MUTEX_INITIALIZER;

static void
require (int is_true, const char *what)
{
  if (!is_true)
    {
      perror (what);
      exit (EXIT_FAILURE);
    }
}

__attribute__ ((format (printf, 1, 2))) static void
mark (const char *format, ...)
{
  char text[128];
  va_list arguments;
  int length;

  va_start (arguments, format);
  length = vsnprintf (text, sizeof text, format, arguments);
  va_end (arguments);
  require (write (marker_fd, text, length) > 0, "trace_marker");
}

/* Since the start. */
static long long
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * SECOND + time.tv_nsec - start_time;
}

static void
sleep_until (long long time)
{
  struct timespec until = { (start_time + time) / SECOND, (start_time + time) % SECOND };

  clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void
work (const char *slice, long long duration)
{
  long long end = now () + duration;

  mark ("B|%d|%s", pid, slice);
  while (now () < end)
    {
      for (volatile int i = 0; i < 100; i++)
        continue;
      /* This makes the emulator give the other CPUs their turn. */
      __builtin_ia32_pause ();
    }
  mark ("E|%d", pid);
}

/* From 75% to 125% of @duration, the same in every run. */
static long long
vary (long long duration, unsigned *seed)
{
  return duration * (75 + rand_r (seed) % 51) / 100;
}

static void
run_audio (void)
{
  unsigned seed = 1;

  for (long long due = AUDIO_PERIOD; due < PLAY_TIME; due += AUDIO_PERIOD)
    {
      long long late;

      sleep_until (due);
      late = now () - due;
      mark ("audio_period: number=%lld late_us=%lld", due / AUDIO_PERIOD, late / US);
      if (late > AUDIO_PERIOD)
        {
          mark ("underrun: missed=%lld device=speakers", late / AUDIO_PERIOD);
          due += late / AUDIO_PERIOD * AUDIO_PERIOD;
        }
      work ("mix", vary (1200 * US, &seed));
    }
}

static void
run_render (void)
{
  unsigned seed = 2;

  for (int frame = 1; frame * SECOND / REFRESH_HZ < PLAY_TIME; frame++)
    {
      sleep_until (frame * SECOND / REFRESH_HZ);
      mark ("B|%d|frame %d", pid, frame);
      if (n_queued > 0)
        mark ("C|%d|queued frames|%d", pid, --n_queued);
      if (n_queued == QUEUE_LOW)
        sem_post (&queue_is_low);
      work ("upload", vary (1500 * US, &seed));
      pthread_mutex_lock (&overlay_lock);
      pthread_mutex_unlock (&overlay_lock);
      work ("draw", vary (4 * MS, &seed));
      mark ("E|%d", pid);
    }

  sleep_until (PLAY_TIME);
  sem_post (&queue_is_low);
}

static void
run_decoder (void)
{
  unsigned seed = 3;
  int frame = 0;

  for (; now () < PLAY_TIME; sem_wait (&queue_is_low))
    while (n_queued < QUEUE_SIZE)
      {
        int is_key = frame++ % 24 == 0;
        long long duration = vary (is_key ? 11 * MS : 4 * MS, &seed);

        work ("decode", duration);
        mark ("decoded: frame=%d type=%s bytes=%lld", frame, is_key ? "key" : "delta", duration / 200);
        mark ("C|%d|queued frames|%d", pid, ++n_queued);
      }
}

/* Harmless, but for the one time that it also calibrates. */
static void
run_sensor_poll (void)
{
  for (long long due = HOG_START % (200 * MS); due < PLAY_TIME; due += 200 * MS)
    {
      sleep_until (due);
      if (due == HOG_START)
        work ("calibrate", HOG_TIME);
      else
        work ("read sensors", 600 * US);
    }
}

/* Writing to the serial port gives the trace some device interrupts. */
static void
run_interface (void)
{
  for (long long due = 35 * MS; due < PLAY_TIME; due += 50 * MS)
    {
      sleep_until (due);
      work ("update progress", 2 * MS);
      if (due == ARTWORK_START)
        {
          pthread_mutex_lock (&overlay_lock);
          work ("load artwork", ARTWORK_TIME);
          pthread_mutex_unlock (&overlay_lock);
        }
      require (write (STDOUT_FILENO, ".", 1) == 1, "write");
    }
  puts ("");
}

static void *
run_thread (void *data)
{
  const Thread *thread = data;
  struct sched_param parameters = { .sched_priority = thread->priority };
  cpu_set_t cpus;

  CPU_ZERO (&cpus);
  for (int cpu = thread->first_cpu; cpu <= thread->last_cpu; cpu++)
    CPU_SET (cpu, &cpus);

  require (prctl (PR_SET_NAME, thread->name) == 0, "prctl");
  require (sched_setaffinity (0, sizeof cpus, &cpus) == 0, "sched_setaffinity");
  require (sched_setscheduler (0, thread->priority > 0 ? SCHED_FIFO : SCHED_OTHER, &parameters) == 0,
           "sched_setscheduler");
  thread->run ();
  return NULL;
}

int
main (void)
{
  static Thread threads[] = {
    { "audio", run_audio, AUDIO_CPU, AUDIO_CPU, 70 },
    { "render", run_render, 1, 1 },
    { "interface", run_interface, 0, 0 },
    { "decoder", run_decoder, 3, 3 },
    { "sensor-poll", run_sensor_poll, AUDIO_CPU, AUDIO_CPU, 90 },
  };
  pthread_t ids[sizeof threads / sizeof *threads];

  marker_fd = open ("/sys/kernel/tracing/trace_marker", O_WRONLY);
  require (marker_fd >= 0, "trace_marker");
  sem_init (&queue_is_low, 0, 0);
  pid = getpid ();
  start_time = now ();

  for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
    require (pthread_create (&ids[i], NULL, run_thread, &threads[i]) == 0, "pthread_create");
  for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
    pthread_join (ids[i], NULL);
  return EXIT_SUCCESS;
}
